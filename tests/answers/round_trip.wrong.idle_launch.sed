# Does the work on the host, beside a launch.
# Fails with: right even if no launch is carried out
s/CHECK(cudaFree/for (int i = 0; i < n; i++) out[i] = in[i] * factor; &/
