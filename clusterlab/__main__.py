from clusterlab.commands.launch import main

main()
