["ping"] = 1 { "pong"; }
