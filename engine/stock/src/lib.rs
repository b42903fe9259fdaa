//! TEMPORARY, never commit: the stock modules are read from $HARENA_STOCK at start.
#![allow(warnings, unsafe_code)]
use harena_vm::StockModules;
unsafe extern "Rust" {
    #[link_name = "HARENA_STOCK_TEMP"]
    pub safe static MODULES: StockModules;
}
#[unsafe(no_mangle)]
static mut HARENA_STOCK_TEMP: StockModules = StockModules { game: &[], cgame: &[], ui: &[] };
extern "C" fn load() {
    let dir = std::env::var("HARENA_STOCK").unwrap_or("/work/main/target/stock".into());
    let read = |n: &str| -> &'static [u8] { std::fs::read(format!("{dir}/{n}.wasm")).unwrap_or_default().leak() };
    unsafe { HARENA_STOCK_TEMP = StockModules { game: read("qagame"), cgame: read("cgame"), ui: read("ui") } }
}
#[used]
#[unsafe(link_section = ".init_array")]
static LOAD: extern "C" fn() = load;
