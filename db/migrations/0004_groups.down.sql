DROP TABLE group_members;
DROP FUNCTION check_strict_groups, assert_group_holds CASCADE;
DROP TABLE groups;
