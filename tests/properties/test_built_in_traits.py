"""Every built-in index, through the same checks as an outsider's."""

import cvframework as cvf
from cvframework.testing import trait_tests

test_traits = trait_tests(cvf.indices(plugin="cvframework"), tries=100)
