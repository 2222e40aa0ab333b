// Lets a host thread play the device, for as long as one of Thrust's algorithms takes. See include/thrust.
#include "runtime.h"

__thread unsigned cpu_in_algorithm;
static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;

// Device memory opens where the algorithm faults on it. A functor is the host's copy of the code, which knows only the
// host's copies of __device__ variables, so those take the device's values for the while.
void cuda_cpu_begin_algorithm(void) {
    if (in_kernel() || cpu_in_algorithm++) return;
    cpu_refuse_in_strict_capture("A Thrust algorithm");
    cpu_wait_for_device();
    pthread_mutex_lock(&one_at_a_time);
    cpu_swap_variables();
}

void cuda_cpu_end_algorithm(void) {
    if (in_kernel() || --cpu_in_algorithm) return;
    cpu_swap_variables();
    pthread_mutex_unlock(&one_at_a_time);
    cpu_wait(0);  // which closes the memory again
}
