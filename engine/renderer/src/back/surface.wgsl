// What every surface program shares. `wgsl.rs` adds the textures and entry points.
// The uniforms are described in `frame.rs`.

const TAU = 6.2831853;
const LIGHTMAP_EDGE = 0.5 / 128.0;
// Highlights come from one fixed point of the model's own space, as they do in Quake III.
const SPECULAR_SOURCE = vec3f(-960.0, 1980.0, 96.0);

struct Ripple {
    gradient: vec4f,
    base: f32,
    amplitude: f32,
    phase: f32,
    shape: u32,
}

struct Layer {
    color: vec4f,
    vertex_color: vec4f,
    diffuse: f32,
    specular: f32,
    alpha_per_distance: f32,
    coordinates: u32,
    s: vec4f,
    t: vec4f,
    turbulence: vec4f,
    turbulence_phase: f32,
    in_atlas: u32,
    fog_fade: vec2f,
    add: vec2f,
    coverage: vec2f,
    keep: vec4f,
}

struct Draw {
    clip_from_local: mat4x4f,
    eye: vec3f,
    pose_fraction: f32,
    shift: vec3f,
    page_size: f32,
    ambient: vec3f,
    wiggle: f32,
    directed: vec3f,
    wiggle_phase: f32,
    towards_light: vec3f,
    eye_in_fog: f32,
    fog_distance: vec4f,
    fog_surface: vec4f,
    overlay: vec4f,
    light_origin: vec3f,
    light_radius: f32,
    ripples: array<Ripple, 3>,
    layers: array<Layer, 8>,
}

@group(0) @binding(0) var<uniform> draw: Draw;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) next_position: vec3f,
    @location(3) next_normal: vec4f,
    @location(4) texture: vec2f,
    @location(5) lightmap: vec2f,
    @location(6) page: vec2f,
    @location(7) color: vec4f,
}

struct Point {
    position: vec3f,
    normal: vec3f,
}

// Like `normalize`, but a zero vector stays zero.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(dot(vector, vector) + 1e-12);
}

fn posed(vertex: Vertex) -> Point {
    let position = vertex.position + (vertex.next_position - vertex.position) * draw.pose_fraction;
    return Point(position + draw.shift, unit(mix(vertex.normal.xyz, vertex.next_normal.xyz, draw.pose_fraction)));
}

fn ripple_height(ripple: Ripple, at: vec4f) -> f32 {
    let turn = fract(ripple.phase + dot(ripple.gradient, at));
    var value = sin(turn * TAU);
    value = select(value, select(-1.0, 1.0, turn < 0.5), ripple.shape == 1u);
    value = select(value, 1.0 - 4.0 * abs(fract(turn + 0.25) - 0.5), ripple.shape == 2u);
    value = select(value, turn, ripple.shape == 3u);
    return ripple.base + ripple.amplitude * value;
}

fn rippled(vertex: Vertex) -> Point {
    let point = posed(vertex);
    var position = point.position;
    position += point.normal * ripple_height(draw.ripples[0], vec4f(position, vertex.texture.x));
    position += point.normal * ripple_height(draw.ripples[1], vec4f(position, vertex.texture.x));
    position += point.normal * ripple_height(draw.ripples[2], vec4f(position, vertex.texture.x));
    // Any smooth function of time serves, if it differs from one vertex to the next.
    let scatter = point.position * mat3x3f(0.31, 0.73, 0.17, 0.67, 0.13, 0.41, 0.23, 0.47, 0.79);
    let wander = sin(fract(scatter + draw.wiggle_phase * vec3f(3.0, 4.0, 5.0)) * TAU);
    return Point(position, unit(point.normal + wander * draw.wiggle));
}

fn project(point: Point) -> vec4f {
    return draw.clip_from_local * vec4f(point.position, 1.0);
}

fn atlas_place(vertex: Vertex, place: vec2f) -> vec2f {
    return vertex.page + clamp(place, vec2f(LIGHTMAP_EDGE), vec2f(1.0 - LIGHTMAP_EDGE)) * draw.page_size;
}

// The distance to a point, and the share of that line which lies in the fog.
fn fog_path(point: Point) -> vec2f {
    let position = vec4f(point.position, 1.0);
    let inside = dot(draw.fog_surface, position);
    let from_outside = select(0.0, inside / (inside - draw.eye_in_fog), inside >= 1.0);
    let from_inside = select(0.0, 1.0, inside >= 0.0);
    return vec2f(dot(draw.fog_distance, position), select(from_inside, from_outside, draw.eye_in_fog < 0.0));
}

fn fog_density(path: vec2f) -> f32 {
    return sqrt(saturate(path.x * path.y));
}

// A disc half as wide as the light's radius, which fades over the outer half of its height.
fn light_strength(offset: vec3f) -> f32 {
    let spread = dot(offset.xy, offset.xy);
    let disc = min(0.0613 / (spread + 1e-6), 1.0) * saturate((0.24 - spread) * 16.0);
    return disc * saturate(2.0 - 2.0 * abs(offset.z));
}

// What the layers of a vertex have in common.
struct Shading {
    position: vec3f,
    reflection: vec2f,
    diffuse: vec3f,
    specular: f32,
    distance: f32,
    fog: f32,
}

fn shade(point: Point) -> Shading {
    let to_eye = unit(draw.eye - point.position);
    let reflected = reflect(-to_eye, point.normal);
    let highlight = max(dot(reflect(unit(point.position - SPECULAR_SOURCE), point.normal), to_eye), 0.0);
    return Shading(
        point.position,
        0.5 + vec2f(0.5, -0.5) * reflected.yz,
        draw.ambient + draw.directed * max(dot(point.normal, draw.towards_light), 0.0),
        (highlight * highlight) * (highlight * highlight),
        dot(draw.eye - point.position, to_eye),
        fog_density(fog_path(point)),
    );
}

fn layer_tint(layer: Layer, vertex: Vertex, shading: Shading) -> vec4f {
    let alpha = layer.specular * shading.specular + layer.alpha_per_distance * shading.distance;
    let tint = layer.color + layer.vertex_color * vertex.color + vec4f(layer.diffuse * shading.diffuse, alpha);
    return saturate(tint) * (1.0 - layer.fog_fade.xxxy * shading.fog);
}

fn layer_place(layer: Layer, vertex: Vertex, shading: Shading) -> vec2f {
    var flat = select(vertex.texture, vertex.lightmap, layer.coordinates == 1u);
    flat = select(flat, shading.reflection, layer.coordinates == 2u);
    let input = vec4f(select(vec3f(flat, 0.0), shading.position, layer.coordinates == 3u), 1.0);
    let across = vec2f(shading.position.x + shading.position.z, shading.position.y) / 1024.0;
    let swirl = sin(fract(across + layer.turbulence_phase) * TAU);
    let place = vec2f(dot(layer.s, input), dot(layer.t, input))
        + layer.turbulence.xy * swirl.x
        + layer.turbulence.zw * swirl.y;
    return select(place, atlas_place(vertex, place), layer.in_atlas == 1u);
}

fn covers(layer: Layer, color: vec4f) -> bool {
    return layer.coverage.x + layer.coverage.y * color.a >= 0.0;
}

// In `under` and the result, alpha is the share of the screen that still shows.
fn lay(layer: Layer, color: vec4f, under: vec4f) -> vec4f {
    let keep = layer.keep.x + layer.keep.y * color.a;
    let added = color.rgb * (layer.add.x + layer.add.y * color.a);
    return vec4f(min(added + under.rgb * (keep + layer.keep.z * color.rgb), vec3f(1.0)), under.a * keep);
}
