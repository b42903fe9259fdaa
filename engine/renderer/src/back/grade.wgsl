// Applies gamma and overbright to the finished picture.

struct Grade {
    exponent: f32,
    scale: f32,
}

@group(0) @binding(0) var<uniform> grade: Grade;
@group(0) @binding(1) var picture: texture_2d<f32>;

// One triangle that covers the screen.
@vertex
fn vertex_main(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(select(vec2f(-1.0), vec2f(3.0), vec2(corner == 1u, corner == 2u)), 0.0, 1.0);
}

@fragment
fn fragment_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = max(textureLoad(picture, vec2i(pixel.xy), 0).rgb, vec3f(1e-12));
    return vec4f(pow(color, vec3f(grade.exponent)) * grade.scale, 1.0);
}
