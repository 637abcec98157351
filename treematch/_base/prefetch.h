// Asks memory for the cache line at any address, without waiting for it.
#pragma once

inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
    __asm__ volatile("");  // else GCC drops a call to a function that does nothing but prefetch
#endif
}
