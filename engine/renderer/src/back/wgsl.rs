//! Writes the WGSL for a pipeline.

use crate::frame::{Code, Combine, Program};

const SHARED: &str = include_str!("surface.wgsl");

/// The parts that differ from one program to the next.
#[derive(Default)]
struct Parts {
    /// Statements that run before the varyings are computed, given `vertex` and `point`.
    setup: &'static str,
    varyings: Vec<Varying>,
    /// The body of the fragment entry point, given `in`.
    fragment: String,
}

struct Varying {
    name: String,
    width: u8,
    value: String,
}

fn varying(name: impl Into<String>, width: u8, value: impl Into<String>) -> Varying {
    Varying { name: name.into(), width, value: value.into() }
}

/// A whole module, with one vertex and one fragment entry point.
pub fn source(code: Code) -> String {
    let Parts { setup, varyings, fragment } = parts(code.program);
    let place = if code.rippled { "rippled" } else { "posed" };
    let textures: String = (0..code.program.texture_count()).map(texture_declarations).collect();
    let fields: String = (varyings.iter().enumerate())
        .map(|(at, Varying { name, width, .. })| format!("@location({at}) {name}: vec{width}f,\n"))
        .collect();
    let values: String = varyings.iter().map(|varying| format!(", {}", varying.value)).collect();
    // The position is invariant because later passes test for equal depth.
    format!(
        "{SHARED}
{textures}
struct Varyings {{
@builtin(position) @invariant clip: vec4f,
{fields}}}

@vertex
fn vertex_main(vertex: Vertex) -> Varyings {{
let point = {place}(vertex);
{setup}
return Varyings(project(point){values});
}}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {{
{fragment}
}}
"
    )
}

fn texture_declarations(slot: usize) -> String {
    format!(
        "@group(1) @binding({}) var image{slot}: texture_2d<f32>;\n\
         @group(1) @binding({}) var sampler{slot}: sampler;\n",
        2 * slot,
        2 * slot + 1
    )
}

fn parts(program: Program) -> Parts {
    let simple = |varyings, color: &str| Parts { setup: "", varyings, fragment: format!("return {color};") };
    match program {
        Program::Layers { count, combine, masked } => layers(count, combine, masked),
        Program::Lightmapped => simple(
            vec![varying("places", 4, "vec4f(vertex.texture, atlas_place(vertex, vertex.lightmap))")],
            "vec4f(textureSample(image0, sampler0, in.places.xy).rgb \
             * textureSample(image1, sampler1, in.places.zw).rgb, 1.0)",
        ),
        Program::Fog => simple(
            vec![varying("path", 2, "fog_path(point)")],
            "vec4f(draw.overlay.rgb, fog_density(in.path))",
        ),
        Program::Light => simple(
            vec![varying("offset", 3, "(point.position - draw.light_origin) / draw.light_radius")],
            "vec4f(draw.overlay.rgb * light_strength(in.offset), 1.0)",
        ),
        Program::Fill => simple(Vec::new(), "draw.overlay"),
    }
}

fn layers(count: u8, combine: Combine, masked: bool) -> Parts {
    let mut parts = Parts { setup: "let shading = shade(point);", ..Parts::default() };
    for n in 0..count {
        parts.varyings.extend([
            varying(format!("place{n}"), 2, format!("layer_place(draw.layers[{n}], vertex, shading)")),
            varying(format!("tint{n}"), 4, format!("layer_tint(draw.layers[{n}], vertex, shading)")),
        ]);
        parts.fragment +=
            &format!("let color{n} = textureSample(image{n}, sampler{n}, in.place{n}) * in.tint{n};\n");
    }
    if masked {
        parts.fragment += "if !covers(draw.layers[0], color0) { discard; }\n";
    }
    let start = match combine {
        Combine::Over => "vec4f(0.0, 0.0, 0.0, 1.0)",
        Combine::Filter => "vec4f(1.0)",
        Combine::Raw => {
            parts.fragment += "return color0;";
            return parts;
        }
    };
    parts.fragment += &format!("var sum = lay(draw.layers[0], color0, {start});\n");
    for n in 1..count {
        let arguments = format!("draw.layers[{n}], color{n}");
        parts.fragment += &format!("sum = select(sum, lay({arguments}, sum), covers({arguments}));\n");
    }
    parts.fragment += "return vec4f(sum.rgb, 1.0 - sum.a);";
    parts
}

#[cfg(test)]
pub mod tests {
    use harena_formats::shader::MAX_STAGES;
    use wgpu::naga;

    use super::*;
    use crate::frame::MAX_UNIFORM_BYTES;

    pub fn validated(code: Code) -> naga::Module {
        let text = source(code);
        let module = naga::front::wgsl::parse_str(&text)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty())
            .validate(&module)
            .unwrap();
        module
    }

    #[test]
    fn every_possible_program_is_valid_and_agrees_on_the_size_of_its_uniforms() {
        let mut programs = vec![Program::Lightmapped, Program::Fog, Program::Light, Program::Fill];
        for count in 1..=MAX_STAGES as u8 {
            for combine in [Combine::Over, Combine::Filter, Combine::Raw] {
                programs.extend([false, true].map(|masked| Program::Layers { count, combine, masked }));
            }
        }
        for code in
            programs.into_iter().flat_map(|program| [false, true].map(|rippled| Code { program, rippled }))
        {
            let module = validated(code);
            let (_, draw) =
                module.types.iter().find(|(_, each)| each.name.as_deref() == Some("Draw")).unwrap();
            assert_eq!(draw.inner.size(module.to_ctx()) as usize, MAX_UNIFORM_BYTES);
        }
    }
}
