"""What a fit runs: its inputs, the recipe and the pipeline of stages."""
