#include "collect/team.h"

#include "collect/allowance.h"

#include <pthread.h>
#include <sys/mman.h>

// A shorter burst is not sustained, and the threads' uneven start would weigh on it.
#define LEAST_PASS_SECONDS 0.1
#define COMPUTE_STEPS 1000000

typedef struct Worker Worker;

typedef struct {
    const Kernels *kernels;
    size_t length; // values per thread, in two or three equal arrays
    pthread_barrier_t turn;
    void (*job)(Worker *); // NULL ends the threads
    Kernel kernel;
    size_t repeats;
    Worker *workers;
    size_t count;
} Team;

struct Worker {
    Team *team;
    int cpu;
    GThread *thread;
    double *values, sum;
    gint64 began, ended;
    double cpu_seconds; // in its last pass
    const char *fault;
};

// Whole numbers, so that every sum is exact. The halves differ, so that a copy that does nothing shows.
static void set_up(Worker *worker) {
    size_t length = worker->team->length;
    if (!pin_thread(worker->cpu)) {
        worker->fault = "a thread cannot be pinned to its CPU; check the CPU set";
        return;
    }
    double *values =
        mmap(NULL, length * sizeof(double), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (values == MAP_FAILED) {
        worker->fault = "there is no memory for the arrays; raise the limit";
        return;
    }
    madvise(values, length * sizeof(double), MADV_HUGEPAGE);
    long sum = 0;
    for (size_t i = 0; i < length; i++) {
        int value = (int)(i % 1024) + (i < length / 2 ? 1 : 1025);
        values[i] = value;
        sum += value;
    }
    worker->values = values;
    worker->sum = (double)sum;
}

static void note_result(Worker *worker, bool right) {
    if (!right)
        worker->fault = "a kernel gave a wrong result, so its time means nothing; test the memory, or try "
                        "other --vectors";
}

static double thread_seconds(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void stream(Worker *worker) {
    const Team *team = worker->team;
    double *values = worker->values;
    size_t half = team->length / 2, third = team->length / 3;
    double before = thread_seconds();
    worker->began = g_get_monotonic_time();
    for (size_t i = 0; i < team->repeats; i++) {
        if (team->kernel == KERNEL_READ)
            note_result(worker, team->kernels->read(values, team->length) == worker->sum);
        else if (team->kernel == KERNEL_COPY)
            team->kernels->copy(values, values + half, half);
        else if (team->kernel == KERNEL_COMPUTE)
            note_result(worker, team->kernels->compute(values, COMPUTE_STEPS) == COMPUTE_STEPS * values[0]);
        else
            team->kernels->triad(values, values + third, values + 2 * third, third);
    }
    worker->ended = g_get_monotonic_time();
    worker->cpu_seconds = thread_seconds() - before;
}

static void verify(Worker *worker) {
    const double *values = worker->values;
    size_t half = worker->team->length / 2, third = worker->team->length / 3, wrong = 0;
    for (size_t i = 0; worker->team->kernel == KERNEL_COPY && i < half; i++)
        wrong += values[i] != values[half + i];
    for (size_t i = 0; worker->team->kernel == KERNEL_TRIAD && i < third; i++)
        wrong += values[i] != values[third + i] + TRIAD_SCALE * values[2 * third + i];
    note_result(worker, wrong == 0);
}

static void *work(void *data) {
    Worker *worker = data;
    Team *team = worker->team;
    for (pthread_barrier_wait(&team->turn); team->job; pthread_barrier_wait(&team->turn)) {
        team->job(worker);
        pthread_barrier_wait(&team->turn);
    }
    if (worker->values)
        munmap(worker->values, team->length * sizeof(double));
    return NULL;
}

// Returns a fault, or NULL.
static const char *have_all(Team *team, void (*job)(Worker *)) {
    team->job = job;
    pthread_barrier_wait(&team->turn);
    pthread_barrier_wait(&team->turn);
    for (size_t i = 0; i < team->count; i++)
        if (team->workers[i].fault)
            return team->workers[i].fault;
    return NULL;
}

// From the first thread's start to the last one's end.
static double pass_seconds(const Team *team) {
    gint64 began = G_MAXINT64, ended = 0;
    for (size_t i = 0; i < team->count; i++) {
        began = MIN(began, team->workers[i].began);
        ended = MAX(ended, team->workers[i].ended);
    }
    return (double)MAX(ended - began, 1) / 1e6;
}

static double least_cpu_share(const Team *team) {
    double least = 1;
    for (const Worker *worker = team->workers; worker < team->workers + team->count; worker++)
        least = fmin(least, worker->cpu_seconds * 1e6 / (double)MAX(worker->ended - worker->began, 1));
    return least;
}

// Bytes, or operations, of one thread in one repeat.
static double work_of_one(const Team *team) {
    if (team->kernel == KERNEL_COMPUTE)
        return 2.0 * COMPUTE_STEPS * COMPUTE_CHAINS * (double)team->kernels->lanes;
    return (double)(team->length * sizeof(double));
}

// The first pass tells how often the others must repeat the kernel.
static const char *time_kernel(Team *team, double seconds, Pass *best) {
    team->repeats = 1;
    const char *fault = have_all(team, stream);
    double spent = pass_seconds(team);
    team->repeats = (size_t)ceil(fmin(LEAST_PASS_SECONDS, seconds) / spent);
    *best = (Pass){0};
    while (!fault && (best->rate == 0 || spent < seconds)) {
        fault = have_all(team, stream);
        spent += pass_seconds(team);
        double rate = (double)(team->count * team->repeats) * work_of_one(team) / pass_seconds(team);
        if (rate > best->rate)
            *best = (Pass){rate, least_cpu_share(team)};
    }
    return fault ? fault : have_all(team, verify);
}

bool team_measure(const Kernels *kernels, const int *cpus, size_t count, size_t bytes, double seconds,
                  Pass best[KERNEL_COUNT], GError **error) {
    const size_t step = (size_t)6 * KERNEL_BLOCK;
    g_autofree Worker *workers = g_new(Worker, count);
    Team team = {kernels, MAX(bytes / count / sizeof(double) / step, 1) * step, .workers = workers,
                 .count = count};
    pthread_barrier_init(&team.turn, NULL, (unsigned)count + 1);
    for (size_t i = 0; i < count; i++) {
        workers[i] = (Worker){&team, cpus[i]};
        workers[i].thread = g_thread_new(NULL, work, &workers[i]);
    }
    const char *fault = have_all(&team, set_up);
    for (team.kernel = 0; !fault && team.kernel < KERNEL_COUNT; team.kernel++)
        fault = time_kernel(&team, team.kernel == KERNEL_COMPUTE ? seconds / 3 : seconds, &best[team.kernel]);
    team.job = NULL;
    pthread_barrier_wait(&team.turn);
    for (size_t i = 0; i < count; i++)
        g_thread_join(workers[i].thread);
    pthread_barrier_destroy(&team.turn);
    return !fault || FAIL(error, "%s", fault);
}
