#include <gtest/gtest.h>
#include <tbb/global_control.h>

int main(int argc, char** argv) {
    // Tests ask for more threads than a small machine has cores.
    const tbb::global_control parallelism(tbb::global_control::max_allowed_parallelism, 16);
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
