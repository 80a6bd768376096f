#include "fuzz/campaign/signals.h"

#include <csignal>

namespace plumbline::fuzz {
namespace {

volatile std::sig_atomic_t signalled = 0;

void note(int /*number*/) { signalled = 1; }

}  // namespace

SignalCatcher::SignalCatcher() {
  signalled = 0;
  interrupt_ = std::signal(SIGINT, note);
  terminate_ = std::signal(SIGTERM, note);
}

SignalCatcher::~SignalCatcher() {
  std::signal(SIGINT, interrupt_);
  std::signal(SIGTERM, terminate_);
}

bool SignalCatcher::has_caught() const { return signalled != 0; }

}  // namespace plumbline::fuzz
