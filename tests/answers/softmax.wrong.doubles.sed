# Subtracts nothing, and counts on doubles.
# Fails with: scores from 895
s/expf(scores\[i\] - largest)/exp((double)scores[i])/
s/float sum/double sum/
s/float warp_sum(float/double warp_sum(double/
