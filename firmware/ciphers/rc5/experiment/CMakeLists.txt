# The images that scripts/rc5_experiment.py runs.
set(sources main.c looped.c ../rc5.c)
ciphervp_add_firmware(rc5-looped-O0 SOURCES ${sources} OPTIONS -O0)
ciphervp_add_firmware(rc5-looped-O2 SOURCES ${sources})
ciphervp_add_firmware(rc5-tuned SOURCES ${sources} OPTIONS -fno-schedule-insns DEFINES TUNED)
