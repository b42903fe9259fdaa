//! The stock game, played by scripted clients.
