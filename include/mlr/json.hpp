#pragma once

// Saving and loading fits and streams. It needs nlohmann-json.

#include <mlr/lm.hpp>
#include <mlr/storage/saving.hpp>
