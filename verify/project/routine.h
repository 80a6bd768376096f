// What a subject needs if it is a Fortran routine.
#pragma once

#include "verify/project/config.h"
#include "verify/project/subject.h"

namespace plumbline::verify {

/// Sets its settings and its parse options, from the file's and those that were typed.
void set_up_routine(Subject& subject, const Config& file, const Settings& typed);

/// Throws `InputError` if a domain or an origin was typed, which a routine's own arguments give.
void require_no_domain(const Settings& typed);

/// Sets its call and its masks. The routine is read again if optional arguments are absent.
void bind_routine_to(Subject& subject, data::DataFile file);

}  // namespace plumbline::verify
