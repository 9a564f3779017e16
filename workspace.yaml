load_from:
  - python_module:
      module_name: footy_assets.definitions
      location_name: footy
