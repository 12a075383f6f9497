"""Reading a learner's file, in stages that run one way. `pipeline` lists them."""
