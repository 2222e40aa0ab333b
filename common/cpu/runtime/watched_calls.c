// Library functions that use memory where the compiler cannot see them do it. In a checking build, ../join sends each
// call of NAME to cpu_watched_NAME.
#include <math.h>
#include <semaphore.h>

#include "runtime.h"

#define TOUCH(pointer, kind) cpu_publish_access(pointer, sizeof *(pointer), kind, AT_ONCE, CALL_SITE)

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define WATCHED_MATHS(T, suffix)                               \
    void cpu_watched_sincos##suffix(T x, T *sine, T *cosine) { \
        TOUCH(sine, WRITE);                                    \
        *sine = sin##suffix(x);                                \
        TOUCH(cosine, WRITE);                                  \
        *cosine = cos##suffix(x);                              \
    }                                                          \
    T cpu_watched_modf##suffix(T x, T *whole) {                \
        TOUCH(whole, WRITE);                                   \
        return modf##suffix(x, whole);                         \
    }                                                          \
    T cpu_watched_frexp##suffix(T x, int *exponent) {          \
        TOUCH(exponent, WRITE);                                \
        return frexp##suffix(x, exponent);                     \
    }                                                          \
    T cpu_watched_remquo##suffix(T x, T y, int *quotient) {    \
        TOUCH(quotient, WRITE);                                \
        return remquo##suffix(x, y, quotient);                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
WATCHED_MATHS(float, f)
WATCHED_MATHS(double, )

// A semaphore is one way for a stream's callback to wake the host.

int cpu_watched_sem_post(sem_t *semaphore) {
    TOUCH(semaphore, ATOMIC);
    return sem_post(semaphore);
}

int cpu_watched_sem_wait(sem_t *semaphore) {
    int result = sem_wait(semaphore);
    TOUCH(semaphore, ATOMIC);
    return result;
}

// Starting a thread is another.

struct start {
    void *(*main)(void *);
    void *argument;
};

static void *start_thread(void *message) {
    struct start start = *(struct start *)message;
    TOUCH((struct start *)message, READ);
    free(message);
    return start.main(start.argument);
}

int cpu_watched_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*main)(void *),
                               void *argument) {
    struct start *message = cpu_allocate(sizeof *message);
    *message = (struct start){main, argument};
    TOUCH(message, WRITE);
    int error = pthread_create(thread, attributes, start_thread, message);
    if (error) free(message);
    return error;
}
