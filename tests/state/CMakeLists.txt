tenrill_test(state_test SOURCES variable_test.cpp table_test.cpp generator_test.cpp LABELS core REFERENCE state)
