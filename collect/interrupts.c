#include "collect/interrupts.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static sigset_t interrupts;

void interrupts_hold(void) {
    struct sigaction hangup;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigaddset(&interrupts, SIGQUIT);
    // Under nohup it stays ignored.
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&interrupts, SIGHUP);
    sigset_t held = interrupts;
    sigaddset(&held, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    // Orphans come here, so that it can be told when the last has gone.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigprocmask(SIG_BLOCK, &held, NULL);
}

int interrupts_take(void) {
    int number = sigtimedwait(&interrupts, NULL, &(struct timespec){0});
    return MAX(number, 0);
}

void interrupts_obey(int number) {
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &interrupts, NULL);
    raise(number);
}

int interrupts_wait(void) {
    sigset_t news = interrupts;
    sigaddset(&news, SIGCHLD);
    int number = sigtimedwait(&news, NULL, &(struct timespec){.tv_sec = 1});
    return number > 0 && number != SIGCHLD ? number : 0;
}

void interrupts_detach(void) {
    sigset_t none;
    sigemptyset(&none);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
}
