# From the checkout: conda env create -f environment.yml && conda activate gotchalab && gotchalab lab
name: gotchalab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18,<1
  - filelock>=3.15
  - git
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.9,<4
  - numpy>=2,<3
  - psutil>=6
  - pytorch-cpu>=2.6,<3
  - voila>=0.5.11,<0.6
  - pip
  - pip:
      - --editable .
