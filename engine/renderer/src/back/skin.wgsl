// Moves each vertex of one mesh with its joints. The types are described in `frame.rs`.

struct Skinning {
    first_joint: u32,
    first_point: u32,
    points: u32,
}

struct Point {
    position: vec3f,
    normal: u32,
}

struct Weights {
    joints: u32,
    shares: u32,
}

@group(0) @binding(0) var<uniform> job: Skinning;
@group(0) @binding(1) var<storage> joints: array<mat3x4f>;
@group(0) @binding(2) var<storage, read_write> moved: array<Point>;
@group(1) @binding(0) var<storage> at_rest: array<Point>;
@group(1) @binding(1) var<storage> weights: array<Weights>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= job.points {
        return;
    }
    let own = job.first_joint + ((vec4u(weights[id.x].joints) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
    let shares = unpack4x8unorm(weights[id.x].shares);
    let rows = joints[own.x] * shares.x + joints[own.y] * shares.y + joints[own.z] * shares.z + joints[own.w] * shares.w;
    let point = at_rest[id.x];
    let normal = vec4f(unpack4x8snorm(point.normal).xyz, 0.0) * rows;
    let unit = normal * inverseSqrt(dot(normal, normal) + 1e-12);
    moved[job.first_point + id.x] = Point(vec4f(point.position, 1.0) * rows, pack4x8snorm(vec4f(unit, 0.0)));
}
