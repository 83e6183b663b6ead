import sys

from cvframework.cli import main

sys.exit(main())
