colour = { "red"; }
