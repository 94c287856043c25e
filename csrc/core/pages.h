/* Large blocks straight from the system: zeroed, page-aligned, and paid for only once touched. */
#ifndef CORE_PAGES_H
#define CORE_PAGES_H

#include <stddef.h>

/* Returns NULL if the system refuses. */
void *pages_reserve(size_t bytes);

/* Accepts NULL. */
void pages_release(void *pages, size_t bytes);

#endif
