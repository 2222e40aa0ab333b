# make, make run, make check and make profile work here, on this lesson alone.
include ../../common/lesson.mk
