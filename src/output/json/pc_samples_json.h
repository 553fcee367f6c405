#pragma once

#include "output/json/json_text.h"
#include "report/pc_samples.h"

namespace ridge {

Json pc_samples_json(const PcSampleReport& samples);

}  // namespace ridge
