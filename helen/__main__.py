import sys

from helen.cli import main

sys.exit(main())
