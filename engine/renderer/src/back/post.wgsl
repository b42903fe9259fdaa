// The draws that cover a whole picture. Until `grade` or `white` has run, colours are `gain` times too dark.

struct Uniforms {
    // 1 for each of red, green and blue that an eye sees.
    left_channels: vec3f,
    exponent: f32,
    right_channels: vec3f,
    gain: f32,
    greyscale: f32,
    // The column at which the right eye's picture starts; 0 if it lies over the left's.
    seam: u32,
    threshold: f32,
    intensity: f32,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var first: texture_2d<f32>;
@group(0) @binding(3) var second: texture_2d<f32>;

const LUMA = vec3f(0.2126, 0.7152, 0.0722);
// How much brighter than the threshold a colour must be to glow in full.
const KNEE = 0.4;
// The share that wider glows have in each mix.
const WIDE_SHARE = 0.6;

struct Pixel {
    @builtin(position) position: vec4f,
    // From 0 to 1, rightwards and downwards.
    @location(0) place: vec2f,
}

// One triangle that covers the picture.
@vertex
fn vertex_main(@builtin(vertex_index) corner: u32) -> Pixel {
    let place = select(vec2f(0.0), vec2f(2.0), vec2(corner == 1u, corner == 2u));
    return Pixel(vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0), place);
}

fn read(picture: texture_2d<f32>, place: vec2f) -> vec3f {
    return textureSampleLevel(picture, smoothly, place, 0.0).rgb;
}

// The mean of four readings, each `reach` texels away on both axes.
fn blur(picture: texture_2d<f32>, place: vec2f, reach: f32) -> vec3f {
    let down = reach / vec2f(textureDimensions(picture));
    let up = vec2f(down.x, -down.y);
    let sum = read(picture, place - down) + read(picture, place + down)
        + read(picture, place - up) + read(picture, place + up);
    return sum / 4.0;
}

// What is bright enough to glow, where white is 1.
@fragment
fn brights(pixel: Pixel) -> @location(0) vec4f {
    let color = min(read(first, pixel.place) * uniforms.gain, vec3f(2.0));
    // Halfway to the strongest channel, so that red and blue lamps glow too.
    let brightness = (dot(color, LUMA) + max(color.r, max(color.g, color.b))) / 2.0;
    return vec4f(color * saturate((brightness - uniforms.threshold) / KNEE), 1.0);
}

// The same at half the size.
@fragment
fn shrink(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(blur(first, pixel.place, 1.0), 1.0);
}

// A wide glow, to be blended over a narrower one.
@fragment
fn spread(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(blur(first, pixel.place, 0.5), WIDE_SHARE);
}

// The map, at the size of the screen.
@fragment
fn backdrop(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(read(first, pixel.place), 1.0);
}

// The same with its glow, which takes a share of what is left up to white and so washes nothing out.
@fragment
fn glowing_backdrop(pixel: Pixel) -> @location(0) vec4f {
    let color = read(first, pixel.place);
    let glow = saturate(blur(second, pixel.place, 0.5) * uniforms.intensity);
    return vec4f(color + glow * max(1.0 / uniforms.gain - color, vec3f(0.0)), 1.0);
}

// For a blend that doubles what is there.
@fragment
fn white() -> @location(0) vec4f {
    return vec4f(1.0);
}

fn graded(picture: texture_2d<f32>, texel: vec2u) -> vec3f {
    let drawn = max(textureLoad(picture, texel, 0).rgb, vec3f(1e-12));
    let color = saturate(pow(drawn, vec3f(uniforms.exponent)) * uniforms.gain);
    return mix(color, vec3f(dot(color, LUMA)), uniforms.greyscale);
}

// Gamma, overbright and grey, and both eyes on one screen.
@fragment
fn grade(pixel: Pixel) -> @location(0) vec4f {
    let texel = vec2u(pixel.position.xy);
    var color = vec3f(0.0);
    if texel.x < uniforms.seam || uniforms.seam == 0u {
        color += graded(first, texel) * uniforms.left_channels;
    }
    if texel.x >= uniforms.seam {
        color += graded(second, texel - vec2(uniforms.seam, 0u)) * uniforms.right_channels;
    }
    return vec4f(color, 1.0);
}

@fragment
fn copy(pixel: Pixel) -> @location(0) vec4f {
    return textureLoad(first, vec2u(pixel.position.xy), 0);
}
