from plancanvas.cli.main import run

run()
