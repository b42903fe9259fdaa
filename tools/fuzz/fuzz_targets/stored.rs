//! What mod authors pass around: the container of saves and recordings, the image of a module's memory in a
//! recording, and scenarios. The first byte says which.

#![no_main]

// Their crates need wasmtime, but these files do not.
#[expect(dead_code, reason = "only its parser is used")]
#[path = "../../../engine/vm/src/envelope.rs"]
mod envelope;
#[path = "../../../engine/vm/src/tape/image.rs"]
mod image;
#[expect(dead_code, reason = "only its parser is used")]
#[path = "../../../tools/harena-mod/src/scenario/script.rs"]
mod script;

use envelope::Format;
use harena_fuzz::{Input, seeds};
use sha2::{Digest, Sha256};

type Landmarks = [i32; 2];

const CHECKS: [fn(&mut Input); 3] = [container, memory, scenario];
const FORMAT: Format = Format { name: "sample", magic: *b"HARENA??", version: 1 };
const LIMIT: usize = 1 << 16;

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let mut input = Input::new(bytes);
    input.pick(&CHECKS)(&mut input);
});

fn first_inputs() -> Vec<Vec<u8>> {
    let mut file = FORMAT.begin();
    file.add(&[7; 300]);
    file.add(&seeds::noise(1, 40));
    let sealed = file.seal();
    let inputs = [
        &sealed[..sealed.len() - Sha256::output_size()],
        &image::take(&seeds::noise(2, 4096), [1, 2]),
        include_bytes!("../../../sdk/templates/bare/tests/flying.match"),
    ];
    (0..).zip(inputs).map(|(check, input)| [&[check], input].concat()).collect()
}

/// The checksum is added here, or nothing would get past it.
fn container(input: &mut Input) {
    let body = input.rest();
    let file = [body, &Sha256::digest(body)].concat();
    for part in FORMAT.open(&file).into_iter().flatten() {
        let Ok(bytes) = part.unpack("the part", LIMIT) else { continue };
        assert!(bytes.len() <= LIMIT);
        let mut again = FORMAT.begin();
        again.add(&bytes);
        assert_eq!(FORMAT.open(&again.seal()).unwrap()[0].unpack("the part", LIMIT), Ok(bytes));
    }
}

fn memory(input: &mut Input) {
    let Ok((memory, landmarks)) = image::spread(input.rest(), LIMIT) else { return };
    let again = image::take(&memory, landmarks);
    assert!(memory.len() <= LIMIT && again.len() <= image::largest(memory.len()));
    assert_eq!(image::spread(&again, LIMIT), Ok((memory, landmarks)));
}

/// An error names the file, and line endings change nothing.
fn scenario(input: &mut Input) {
    let text = String::from_utf8_lossy(input.rest()).replace('\r', "");
    let read =
        |text: &str| script::parse("a.txt", text).map(|tests| tests.len()).map_err(|it| it.to_string());
    assert!(read(&text).err().is_none_or(|error| error.contains("a.txt")));
    assert_eq!(read(&text), read(&text.replace('\n', "\r\n")));
}
