// Boost.JSON is compiled here, once, so that the program needs no Boost library to run.
#include <boost/json/src.hpp>
