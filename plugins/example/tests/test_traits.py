import cvframework_example

from cvframework.testing import trait_tests

test_traits = trait_tests(cvframework_example)
