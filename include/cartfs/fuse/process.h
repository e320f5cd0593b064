/* What /proc says of the processes that use a mount. */
#pragma once

#include <sys/types.h>

/* The process of a thread; the thread itself if that is not known. */
pid_t cfs_process_of_thread(pid_t thread);

/* Its parent if that runs the same program, or else the process itself. 0 once it has exited. */
pid_t cfs_process_forked_from(pid_t process);
