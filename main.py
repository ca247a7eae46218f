"""Open NNTool Lab from a checkout: python main.py [FILE.npz]"""

import sys

if __name__ == "__main__":
    try:
        from nntool.cli import main
    except ModuleNotFoundError as error:
        sys.exit(f"{error.name} is not installed. Run: python launch.py")
    sys.exit(main())
