skill 1 { 0 "Pip" 2 0.25 }
skill 4 { 0 "Pip" 2 0.75 }
skill 5 { 2 1.0 }
