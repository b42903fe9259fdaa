mod census;
mod level;
mod runner;
