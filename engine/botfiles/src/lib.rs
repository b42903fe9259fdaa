//! What the files of bots say: characters, weights and chat, and their precompiler.
