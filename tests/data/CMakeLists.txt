tenrill_test(data_test SOURCES csv_test.cpp files_test.cpp images_test.cpp pipeline_test.cpp
                               sources_test.cpp tfrecord_test.cpp LABELS core REFERENCE data)
target_compile_definitions(data_test PRIVATE TENRILL_PYTHON="${TENRILL_PYTHON}")
