lives = LIVES;
