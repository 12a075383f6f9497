# Gives a fork a Colab link for each lesson. Run it from the Actions tab; its summary lists the links.
name: Colab
on: workflow_dispatch
permissions:
  contents: write
jobs:
  links:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install . && clusterlab colab --overwrite
      - name: Commit the copies
        run: |
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR@users.noreply.github.com"
          git add colab
          git commit -m "Write the lessons for Colab"
          git push
          cat colab/README.md >> "$GITHUB_STEP_SUMMARY"
