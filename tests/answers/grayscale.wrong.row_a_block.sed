# Gives each row its own y, which stops at 65535.
# Fails with: FAIL  sizes.*launch refused.*65535 in y
s/block(32, 8)/block(256, 1)/
