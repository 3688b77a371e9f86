// Habits that mislead a simulation under valgrind: awkward spin|exec|fork|rewrite|stack|timed|prefetch. For
// x86-64.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS 10000000
#define PAGE 4096
#define WORDS ((uint64_t)1 << 23)

static volatile uint64_t total;

static int spin(long rounds) {
    while (rounds-- > 0)
        total++;
    return 0;
}

static int fork_thrice(void) {
    for (int child = 0; child < 3; child++)
        if (fork() == 0)
            _exit(0);
    while (wait(NULL) > 0)
        continue;
    return 0;
}

// "mov $COUNT, %eax; ret", where the count changes after the first call.
static int spin_as_rewritten_code_says(void) {
    int file = (int)syscall(SYS_memfd_create, "code", 0);
    if (file < 0 || ftruncate(file, PAGE) != 0)
        return 1;
    unsigned char *writable = mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED, file, 0);
    int (*count)(void) = mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0);
    writable[0] = 0xb8;
    writable[5] = 0xc3;
    spin(count());
    memcpy(writable + 1, &(int){5 * ROUNDS}, sizeof(int));
    return spin(count());
}

__attribute__((noinline)) static int spin_on_a_deep_stack(void) {
    volatile char frame[32 << 20];
    for (size_t place = sizeof frame; place > 0; place -= PAGE)
        frame[place - 1] = 0;
    return spin(ROUNDS) + frame[PAGE - 1];
}

static int spin_for_a_second(void) {
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do {
        spin(ROUNDS / 100);
        clock_gettime(CLOCK_MONOTONIC, &now);
    } while (now.tv_sec - start.tv_sec + (now.tv_nsec >= start.tv_nsec) < 2);
    return 0;
}

static int gather_with_prefetches(void) {
    uint64_t *words = calloc(WORDS, sizeof *words);
    for (uint64_t i = 0; words && i < 2000000; i++) {
        __builtin_prefetch(words + (i + 8) * 1000003 % WORDS);
        total += words[i * 1000003 % WORDS];
        // Slow enough for the traffic to decide nothing.
        for (int step = 0; step < 4; step++)
            total = UINT64_MAX / (total | 3);
    }
    free(words);
    return 0;
}

int main(int argc, char **argv) {
    const char *habit = argc > 1 ? argv[1] : "";
    if (strcmp(habit, "rewrite") == 0)
        return spin_as_rewritten_code_says();
    if (strcmp(habit, "stack") == 0)
        return spin_on_a_deep_stack();
    if (strcmp(habit, "timed") == 0)
        return spin_for_a_second();
    if (strcmp(habit, "prefetch") == 0)
        return gather_with_prefetches();
    // The kernel may book all of a run within one tick as system time, which leaves no user time to judge by.
    spin(strcmp(habit, "spin") == 0 ? 10L * ROUNDS : ROUNDS);
    if (strcmp(habit, "exec") == 0)
        execlp("true", "true", NULL);
    return strcmp(habit, "fork") == 0 ? fork_thrice() : 0;
}
