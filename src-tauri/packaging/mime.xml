<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-docket-workspace">
    <comment>Docket workspace</comment>
    <icon name="docket"/>
    <glob pattern="*.docket"/>
  </mime-type>
</mime-info>
