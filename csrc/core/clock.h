#ifndef CORE_CLOCK_H
#define CORE_CLOCK_H

/* Seconds on a clock that never goes back. */
double clock_now(void);

#endif
