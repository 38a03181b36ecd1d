from softmax_lab.cli import main

main()
