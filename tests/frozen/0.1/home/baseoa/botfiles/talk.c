chat "Pip" { type "greeting" { "Well met, ", 0; } }
