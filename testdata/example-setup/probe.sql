select probe() from generate_series(1, 40);
