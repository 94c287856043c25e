#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include "core/pages.h"

#include <sys/mman.h>

void *pages_reserve(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    /* Trees and tables are read at random, so small pages would mostly miss the TLB. */
    madvise(pages, bytes, MADV_HUGEPAGE);
#endif
    return pages;
}

void pages_release(void *pages, size_t bytes) {
    if (pages)
        munmap(pages, bytes);
}
